// flags: -Xms256m -Xmx256m

/** A recursive fast Fourier transform over immutable complex numbers. */
public class Fourier {
    record Complex(double re, double im) {
        Complex plus(Complex other) { return new Complex(re + other.re, im + other.im); }
        Complex minus(Complex other) { return new Complex(re - other.re, im - other.im); }
        Complex times(Complex other) { return new Complex(re * other.re - im * other.im, re * other.im + im * other.re); }
    }

    static Complex[] transform(Complex[] signal) {
        int half = signal.length / 2;
        if (half == 0) return signal;
        Complex[] even = new Complex[half], odd = new Complex[half], result = new Complex[signal.length];
        for (int i = 0; i < half; i++) { even[i] = signal[2 * i]; odd[i] = signal[2 * i + 1]; }
        even = transform(even);
        odd = transform(odd);
        for (int k = 0; k < half; k++) {
            double angle = -Math.PI * k / half;
            Complex turned = new Complex(Math.cos(angle), Math.sin(angle)).times(odd[k]);
            result[k] = even[k].plus(turned);
            result[k + half] = even[k].minus(turned);
        }
        return result;
    }

    static long work() {
        Complex[] signal = new Complex[1 << 15];
        for (int i = 0; i < signal.length; i++) signal[i] = new Complex(i * 7919 % 101, 0);
        double energy = 0;
        for (Complex c : transform(signal)) energy += Math.hypot(c.re(), c.im());
        return Math.round(energy);
    }

    public static void main(String[] args) {
        Timing.run(args, Fourier::work);
    }
}
