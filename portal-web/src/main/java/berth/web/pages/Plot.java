package berth.web.pages;

import berth.application.Series;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A series in the coordinates of the job page's picture.
 *
 * @param line as the {@code points} of a polyline
 */
public record Plot(String line, List<Tick> across, List<Tick> up, int count, String last) {
    private static final double LEFT = 84;
    private static final double RIGHT = 580;
    private static final double TOP = 12;
    private static final double BOTTOM = 232;
    private static final int TICKS = 5;

    public record Tick(long at, String label) {}

    /** In decimals, since the difference of two doubles may not be one. */
    private record Axis(BigDecimal least, BigDecimal span, double from, double to) {
        static Axis of(List<Double> values, double from, double to) {
            BigDecimal least = BigDecimal.valueOf(Collections.min(values));
            BigDecimal span = BigDecimal.valueOf(Collections.max(values)).subtract(least);
            return span.signum() == 0
                    ? new Axis(least.subtract(BigDecimal.ONE), BigDecimal.valueOf(2), from, to)
                    : new Axis(least, span, from, to);
        }

        double place(BigDecimal value) {
            return from
                    + (to - from)
                            * value.subtract(least)
                                    .divide(span, MathContext.DECIMAL64)
                                    .doubleValue();
        }

        /** At round numbers. */
        List<Tick> ticks() {
            BigDecimal rough = span.divide(BigDecimal.valueOf(TICKS), MathContext.DECIMAL64);
            BigDecimal step = Stream.of(1, 2, 5, 10)
                    .map(factor -> BigDecimal.valueOf(factor).scaleByPowerOfTen(rough.precision() - rough.scale() - 1))
                    .filter(size -> size.compareTo(rough) >= 0)
                    .findFirst()
                    .orElseThrow();
            return Stream.iterate(
                            least.divide(step, 0, RoundingMode.CEILING).multiply(step),
                            value -> value.compareTo(least.add(span)) <= 0,
                            step::add)
                    .map(value -> new Tick(Math.round(place(value)), label(value)))
                    .toList();
        }
    }

    /** @param points at least one */
    static Plot of(List<Series.Point> points) {
        Axis x = Axis.of(points.stream().map(Series.Point::x).toList(), LEFT, RIGHT);
        Axis y = Axis.of(points.stream().map(Series.Point::y).toList(), BOTTOM, TOP);
        // The first twice, so that a single point is drawn too.
        String line = Stream.concat(points.stream().limit(1), points.stream())
                .map(point -> String.format(
                        Locale.ROOT,
                        "%.1f,%.1f",
                        x.place(BigDecimal.valueOf(point.x())),
                        y.place(BigDecimal.valueOf(point.y()))))
                .collect(Collectors.joining(" "));
        return new Plot(
                line,
                x.ticks(),
                y.ticks(),
                points.size(),
                label(BigDecimal.valueOf(points.get(points.size() - 1).y())));
    }

    private static String label(BigDecimal value) {
        BigDecimal exact = value.stripTrailingZeros();
        return Math.abs(exact.precision() - exact.scale()) > 7 ? exact.toString() : exact.toPlainString();
    }
}
