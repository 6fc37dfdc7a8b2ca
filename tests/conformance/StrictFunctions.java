// flags: -Xmx32m

import java.util.*;
import java.util.function.DoubleUnaryOperator;

/** StrictMath to the last bit: at every scale, on both sides of each change of method, and near multiples of pi/2. */
public class StrictFunctions {
    static final int[] UPPER_WORDS = {
        0, 0x00100000, 0x3c600000, 0x3c800000, 0x3c900000, 0x3e200000, 0x3e300000, 0x3e400000, 0x3fd2bec3, 0x3fd33333,
        0x3fd62e42, 0x3fda827a, 0x3fdc0000, 0x3fe00000, 0x3fe59428, 0x3fe60000, 0x3fe6a09e, 0x3fe90000, 0x3fe921fb,
        0x3fef3333, 0x3ff00000, 0x3ff0a2b2, 0x3ff30000, 0x3ff6147a, 0x3ff6a09c, 0x3ff6b851, 0x3ff921fb, 0x40000000,
        0x4002d97c, 0x40038000, 0x40080000, 0x40360000, 0x4043687a, 0x40862e42, 0x408633ce, 0x413921fb, 0x43400000,
        0x44100000, 0x7ff00000,
    };

    public static void main(String[] args) {
        Random random = new Random(5);
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 400;
        List<Double> inputs = new ArrayList<>(List.of(0x1.6ac5b262ca1ffp849, 0x1.633ce8fb9f87dp9, 0x1.633ce8fb9f87ep9));
        for (int word : UPPER_WORDS) {
            for (long step = -4; step <= 3; step++) {
                inputs.add(Double.longBitsToDouble(word + step << 32));
                inputs.add(Double.longBitsToDouble(word + step << 32 | random.nextInt() & 0xffffffffL));
            }
        }
        for (int i = 0; i < rounds; i++) {
            inputs.add(Double.longBitsToDouble(random.nextLong()));
            inputs.add(Math.scalb(random.nextDouble(), random.nextInt(70) - 58));
            inputs.add(random.nextDouble() * (1 << i % 7));
            inputs.add((i % 2 == 0 ? i / 2 % 40 : random.nextInt() >> i % 20) * (Math.PI / 2) + i % 3 * Math.scalb(1.0, -random.nextInt(50)));
        }
        double[] all = inputs.stream().mapToDouble(x -> x).toArray();
        Map<String, DoubleUnaryOperator> functions = new TreeMap<>(Map.of(
            "sin", StrictMath::sin, "cos", StrictMath::cos, "tan", StrictMath::tan, "asin", StrictMath::asin, "acos", StrictMath::acos,
            "atan", StrictMath::atan, "log", StrictMath::log, "log10", StrictMath::log10, "log1p", StrictMath::log1p, "expm1", StrictMath::expm1));
        functions.putAll(Map.of("sinh", StrictMath::sinh, "cosh", StrictMath::cosh, "tanh", StrictMath::tanh));
        functions.forEach((name, function) -> {
            long digest = 0;
            for (double x : all) digest = mix(mix(digest, function.applyAsDouble(x)), function.applyAsDouble(-x));
            System.out.println(name + " " + digest);
        });
        double[] special = {0.0, -0.0, 1, -1, 1 / 0.0, -1 / 0.0, Double.NaN, 0.3, -7e300, Double.MIN_VALUE};
        long angles = 0, remainders = 0;
        for (int i = 0; i < all.length; i++) {
            double y = i < 100 ? special[i / 10] : all[i], x = i < 100 ? special[i % 10] : all[random.nextInt(all.length)] * (i % 2 - 0.5);
            angles = mix(angles, StrictMath.atan2(y, x));
            remainders = mix(remainders, StrictMath.IEEEremainder(y, x));
        }
        System.out.println(angles + " " + remainders + " " + new Random(1).nextGaussian());

        int inexact = 0;
        for (double nearAxis : new double[] {0x1.67ebae833a034p620, 0x1.9a50fbc5b0fecp627, -0x1.6d625e0757e9cp631, 0x1.5d978d9ad84c8p1011}) {
            inexact += far(Math.sin(nearAxis), StrictMath.sin(nearAxis)) + far(Math.cos(nearAxis), StrictMath.cos(nearAxis));
            inexact += far(Math.tan(nearAxis), StrictMath.tan(nearAxis));
        }
        System.out.println(inexact);
    }

    static int far(double value, double strict) { return Math.abs(value - strict) > 2 * Math.ulp(strict) ? 1 : 0; }

    static long mix(long digest, double value) { return Long.rotateLeft(digest * 1000003, 7) + Double.doubleToLongBits(value); }
}
