<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
		"https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is the formatter's job. These rules cover what it cannot see. -->
<module name="Checker">
	<module name="FileLength">
		<property name="max" value="500"/>
	</module>
	<module name="NewlineAtEndOfFile"/>
	<module name="TreeWalker">
		<module name="AvoidStarImport"/>
		<module name="RedundantImport"/>
		<module name="UnusedImports"/>
		<module name="ImportOrder">
			<property name="groups" value="java,javax,*,org.springframework"/>
			<property name="separated" value="true"/>
			<property name="option" value="bottom"/>
			<property name="sortStaticImportsAlphabetically" value="true"/>
		</module>
		<module name="TypeName">
			<property name="format" value="^(?!.*(Manager|Helper|Impl|Utils?)$)[A-Z][a-zA-Z0-9]*$"/>
		</module>
		<module name="ConstantName">
			<property name="format" value="^(logger|[A-Z][A-Z0-9]*(_[A-Z0-9]+)*)$"/>
		</module>
		<module name="MemberName"/>
		<module name="MethodName"/>
		<module name="MissingJavadocType"/>
		<module name="MethodLength">
			<property name="max" value="70"/>
		</module>
		<module name="NeedBraces"/>
		<module name="EmptyCatchBlock"/>
		<module name="EqualsHashCode"/>
		<module name="ModifierOrder"/>
		<module name="OneTopLevelClass"/>
		<module name="SimplifyBooleanExpression"/>
		<module name="SimplifyBooleanReturn"/>
		<module name="StringLiteralEquality"/>
		<module name="UnusedLocalVariable">
			<property name="allowUnnamedVariables" value="true"/>
		</module>
	</module>
</module>
