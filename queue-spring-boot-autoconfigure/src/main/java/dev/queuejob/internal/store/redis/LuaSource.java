package dev.queuejob.internal.store.redis;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.springframework.core.io.ClassPathResource;
import org.springframework.util.StringUtils;
import org.springframework.util.function.ThrowingSupplier;

/**
 * Puts Lua together from resource files. A line {@code -- uses: a b} includes those files
 * of the {@code shared} directory. Redis makes a script's functions anew at every call,
 * at a cost for each function and for each outer variable that it names. So unused
 * functions are left out, and constants are replaced by their values.
 */
final class LuaSource {

	private static final Pattern USES = Pattern.compile("^-- uses: (.+)$", Pattern.MULTILINE);

	private static final Pattern COMMENT = Pattern.compile("^ *--.*$", Pattern.MULTILINE);

	/** Matches a line that declares constants, a string, or a name in capitals. */
	private static final Pattern CONSTANT = Pattern
		.compile("\nlocal ([A-Z_, ]+) = ([^{\n]+)(?=\n)|'[^']*'|(?<![\\w.])[A-Z][A-Z_]+\\b");

	private static final String FUNCTION = "\nlocal function ";

	private static final String FUNCTION_END = "\nend\n";

	private LuaSource() {
	}

	static String of(String file) {
		String whole = COMMENT.matcher(withIncludes(file, new HashSet<>())).replaceAll("");
		return withValuesOfConstants(withoutUnusedFunctions(whole), new HashMap<>());
	}

	private static String withIncludes(String file, Set<String> included) {
		ClassPathResource resource = new ClassPathResource(file + ".lua", LuaSource.class);
		String text = ThrowingSupplier.of(() -> resource.getContentAsString(StandardCharsets.UTF_8)).get();
		StringBuilder whole = new StringBuilder();
		Matcher uses = USES.matcher(text);
		for (String part : StringUtils.tokenizeToStringArray(uses.find() ? uses.group(1) : "", " ")) {
			if (included.add(part)) {
				whole.append(withIncludes("shared/" + part, included));
			}
		}
		return whole.append(text).toString();
	}

	/** A function at the top level is used only by what follows it. */
	private static String withoutUnusedFunctions(String script) {
		StringBuilder kept = new StringBuilder(script);
		for (int start = kept.lastIndexOf(FUNCTION); start >= 0; start = kept.lastIndexOf(FUNCTION, start - 1)) {
			String name = kept.substring(start + FUNCTION.length(), kept.indexOf("(", start));
			int end = kept.indexOf(FUNCTION_END, start) + FUNCTION_END.length();
			if (!isNamed(name, kept, end)) {
				kept.delete(start + 1, end);
			}
		}
		return kept.toString();
	}

	private static boolean isNamed(String name, StringBuilder script, int from) {
		for (int at = script.indexOf(name, from); at >= 0; at = script.indexOf(name, at + 1)) {
			if (!Character.isLetter(script.charAt(at - 1)) && !Character.isLetter(script.charAt(at + name.length()))) {
				return true;
			}
		}
		return false;
	}

	/** A constant has a name in capitals, stands at the top level and is no table. */
	private static String withValuesOfConstants(String script, Map<String, String> values) {
		return CONSTANT.matcher(script).replaceAll((match) -> {
			if (match.group(1) == null) {
				return Matcher.quoteReplacement(values.getOrDefault(match.group(), match.group()));
			}
			String[] names = StringUtils.tokenizeToStringArray(match.group(1), ",");
			String[] expressions = StringUtils.tokenizeToStringArray(withValuesOfConstants(match.group(2), values),
					",");
			for (int i = 0; i < names.length; i++) {
				values.put(names[i], "(" + expressions[i] + ")");
			}
			return "";
		});
	}

}
