package dev.queuejob.benchmarks;

import java.util.Collections;
import java.util.Locale;
import java.util.Map;

/**
 * Draws medians as an SVG of horizontal bars. Each group has its own scale, and its first
 * bar stands out.
 */
final class Chart {

	private static final int ROW = 24;

	private static final int LABELS = 130;

	private static final int BARS = 440;

	private Chart() {
	}

	static String of(Map<String, Map<String, Double>> groups) {
		StringBuilder body = new StringBuilder();
		int y = 0;
		for (Map.Entry<String, Map<String, Double>> group : groups.entrySet()) {
			y += ROW + 8;
			body.append(
					String.format("<text x=\"12\" y=\"%d\" font-weight=\"600\">%s</text>%n", y - 6, group.getKey()));
			double longest = Collections.max(group.getValue().values());
			String colour = "#2563eb";
			for (Map.Entry<String, Double> bar : group.getValue().entrySet()) {
				long width = Math.round(BARS * bar.getValue() / longest);
				body.append(String.format(Locale.ROOT,
						"""
								<text x="%d" y="%d" text-anchor="end">%s</text><rect x="%d" y="%d" width="%d" height="16" rx="2" fill="%s"/>\
								<text x="%d" y="%2$d">%,.0f</text>
								""",
						LABELS - 8, y + 16, bar.getKey(), LABELS, y + 4, width, colour, LABELS + width + 6,
						bar.getValue()));
				colour = "#9ca3af";
				y += ROW;
			}
		}
		return String.format(
				"""
						<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13" fill="#111827">
						<rect width="100%%" height="100%%" fill="#fff"/>
						%s</svg>
						""",
				LABELS + BARS + 70, y + 12, body);
	}

}
