package dev.queuejob.benchmarks;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The figures of all trials, and their medians as a Markdown table. */
final class Results {

	private final Map<Row, Map<String, List<Double>>> rows = new LinkedHashMap<>();

	void add(String scenario, String contender, Map<String, Double> figures) {
		figures.forEach((unit, figure) -> rows.computeIfAbsent(new Row(scenario, unit), (row) -> new LinkedHashMap<>())
			.computeIfAbsent(contender, (name) -> new ArrayList<>())
			.add(figure));
	}

	String table() {
		StringBuilder table = new StringBuilder(
				"| Scenario | Unit | Contender | Median | Range | First / this |\n|---|---|---|--:|--:|--:|\n");
		rows.forEach((row, contenders) -> {
			List<Double> first = contenders.values().iterator().next();
			contenders.forEach((contender, figures) -> table.append(String.format(
					"| %s | %s | %s | %s | %s to %s | %s |%n", row.scenario(), row.unit(), contender,
					format(median(figures)), format(Collections.min(figures)), format(Collections.max(figures)),
					figures.equals(first) ? "" : String.format(Locale.ROOT, "%.2f", median(first) / median(figures)))));
		});
		return table.toString();
	}

	/**
	 * Returns the medians of the scenarios that are named {@code <server>/drain}, by
	 * title and contender.
	 */
	Map<String, Map<String, Double>> drains() {
		Map<String, Map<String, Double>> drains = new LinkedHashMap<>();
		rows.forEach((row, contenders) -> {
			if (row.scenario().matches("[a-z]+/drain.*")) {
				contenders.forEach((contender, figures) -> drains
					.computeIfAbsent(row.scenario() + ", " + row.unit(), (title) -> new LinkedHashMap<>())
					.put(contender, median(figures)));
			}
		});
		return drains;
	}

	static String describe(Map<String, Double> figures) {
		return figures.entrySet()
			.stream()
			.map((figure) -> format(figure.getValue()) + " " + figure.getKey())
			.collect(Collectors.joining(", "));
	}

	private static double median(List<Double> figures) {
		return Work.percentile(figures, 0.5);
	}

	private static String format(double figure) {
		return String.format(Locale.ROOT, (figure < 100) ? "%.2f" : "%,.0f", figure);
	}

	private record Row(String scenario, String unit) {
	}

}
