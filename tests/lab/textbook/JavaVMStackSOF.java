public class JavaVMStackSOF {
    private int length = 1;

    void small() {
        length++;
        small();
    }

    void large() {
        long a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z;
        length++;
        large();
        a = b = c = d = e = f = g = h = i = j = k = l = m = n = o = p = q = r = s = t = u = v = w = x = y = z = 0;
    }

    public static void main(String[] args) throws Throwable {
        JavaVMStackSOF probe = new JavaVMStackSOF();
        try {
            if (args.length == 0) probe.small();
            else probe.large();
        } catch (Throwable e) {
            System.out.println("stack length:" + probe.length);
            throw e;
        }
    }
}
