public class Churn {
    public static void main(String[] args) {
        Subject.churn();
    }
}
