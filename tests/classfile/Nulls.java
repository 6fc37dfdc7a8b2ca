import java.util.List;

/** Prints the method that throws each NullPointerException, and its message. */
public class Nulls {
    Nulls next;
    Nulls[] children = new Nulls[2];
    long big;
    static Nulls none;
    static int[][] grid = new int[300][];
    static int[] order = {1, 0};
    static Nulls find(String key, StringBuilder b, Object[][] o, List<Long> l, double d) { return null; }
    static int one() { return 1; }
    static <T> T nothing() { return null; }
    static Nulls chain() { Nulls n = new Nulls(); n.children[0] = n; n.next = n; return n; }

    static void parameter(long a, Nulls b) { b.big = a; }
    void instanceParameter(double a, int[] b) { b[0]++; }
    void field() { next.big++; }
    static void assigned(Nulls a) { a = none; a.field(); }
    static void assignedOnOnePath(Nulls a, boolean b) { if (b) a = none; a.field(); }
    static void assignedOnOtherPath(Nulls a, boolean b) { if (b) a = none; else one(); a.field(); }
    static void assignedLater(Nulls a) { while (one() == 1) { a.field(); a = none; } }
    static void incremented(int i) { i++; grid[i][0] = 1; }
    static void inHandler(Nulls a) { a = none; try { throw new Error(); } catch (Error e) { a.field(); } }
    static void local() { int i = 2; long[][] a = new long[3][]; a[i][0] = 7; }
    static void afterLoop() { Nulls a = null; for (int i = 0; i < 2; i++) one(); a.field(); }

    public static void main(String[] args) {
        Runnable[] cases = {
            () -> parameter(1, null),
            () -> new Nulls().instanceParameter(1, null),
            () -> new Nulls().field(),
            () -> assigned(null),
            () -> assignedOnOnePath(null, false),
            () -> assignedOnOtherPath(null, false),
            () -> assignedLater(null),
            () -> incremented(0),
            () -> inHandler(null),
            Nulls::local,
            Nulls::afterLoop,
            () -> grid[100][0] = 1,
            () -> grid[299][0] = 1,
            () -> grid[one()][0] = 1,
            () -> grid[one() + 1][0] = 1,
            () -> grid[order[order[order[order[order[order[0]]]]]]][0] = 1,
            () -> (new int[2][])[1][0] = 1,
            () -> grid[0].clone(),
            () -> grid[0] = new int[grid[1].length],
            () -> find("", null, null, null, 0).field(),
            () -> find("", null, null, null, 0).big = 2,
            () -> new Nulls().next.field(),
            () -> chain().children[1].field(),
            () -> chain().next.next.next.next.next.next.children[1].field(),
            () -> chain().children[0].children[0].children[0].children[1].field(),
            () -> (one() == 1 ? none : chain()).field(),
            () -> ((Nulls) null).field(),
            () -> Nulls.<String>nothing().indexOf("", 1),
            () -> Nulls.<StringBuilder>nothing().append(new StringBuffer()),
            () -> Nulls.nothing().equals(""),
            () -> Nulls.<List<?>>nothing().size(),
            () -> Nulls.<boolean[]>nothing()[0] = true,
            () -> Nulls.<double[]>nothing()[0] = 1,
            () -> Nulls.<char[]>nothing()[0]++,
            () -> Nulls.<Object[]>nothing()[0] = "",
            () -> { throw Nulls.<Error>nothing(); },
            () -> { synchronized (none) { one(); } },
        };
        for (Runnable each : cases) {
            try {
                each.run();
            } catch (NullPointerException e) {
                System.out.println(e.getStackTrace()[0].getMethodName() + " " + e.getMessage());
            }
        }
    }
}
