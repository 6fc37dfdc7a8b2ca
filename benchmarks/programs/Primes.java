// flags: -Xms256m -Xmx256m

import java.math.*;
import java.util.*;

/** Modular powers, inverses and square roots of big numbers. */
public class Primes {
    static long work() {
        Random random = new Random(7);
        long sum = 0;
        for (int i = 0; i < 12; i++) {
            BigInteger modulus = new BigInteger(1024, random).setBit(1023).setBit(0), base = new BigInteger(1000, random);
            sum = sum * 31 + base.modPow(modulus.subtract(BigInteger.ONE), modulus).hashCode();
            sum += base.gcd(modulus).intValue() + modulus.sqrt().hashCode();
        }
        return sum;
    }

    public static void main(String[] args) {
        Timing.run(args, Primes::work);
    }
}
