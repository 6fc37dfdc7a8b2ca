// flags: -Xms256m -Xmx256m

import java.math.*;

/** BigInteger products and powers, and BigDecimal interest. */
public class BigNumbers {
    static long work() {
        BigInteger factorial = BigInteger.ONE;
        for (int i = 2; i <= 4000; i++) factorial = factorial.multiply(BigInteger.valueOf(i));
        BigInteger modulus = BigInteger.TWO.pow(1279).subtract(BigInteger.ONE);
        BigInteger power = factorial.modPow(modulus.shiftRight(3), modulus);
        BigDecimal balance = new BigDecimal("1000.00"), rate = new BigDecimal("1.000137");
        for (int i = 0; i < 100_000; i++) balance = balance.multiply(rate).setScale(4, RoundingMode.HALF_EVEN);
        return factorial.toString().hashCode() + 31L * power.hashCode() + balance.hashCode();
    }

    public static void main(String[] args) {
        Timing.run(args, BigNumbers::work);
    }
}
