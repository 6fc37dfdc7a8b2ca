public class Train {
    static Wagon first;

    public static void main(String[] args) {
        first = new Wagon("coal", null);
        Wagon last = couple(first, "wood");
        new Wagon("scrap", null);
        byte[] load = new byte[3 << 20];
        load = new byte[3 << 20];
        last = couple(last, "mail");
        System.gc();
        System.out.println(last.cargo);
    }

    static Wagon couple(Wagon to, String cargo) {
        Wagon wagon = new Wagon(cargo, null);
        to.next = wagon;
        return wagon;
    }
}

class Wagon {
    String cargo;
    Wagon next;

    Wagon(String cargo, Wagon next) {
        this.cargo = cargo;
        this.next = next;
    }
}
