import net.sf.cglib.beans.BeanMap;
import net.sf.cglib.proxy.*;
import net.sf.cglib.reflect.FastClass;

/** Classes that cglib generates. */
public class Intercepted {
    public static class Account {
        private long balance;
        public long getBalance() { return balance; }
        public void setBalance(long balance) { this.balance = balance; }
        public long deposit(long amount) { setBalance(getBalance() + amount); return balance; }
    }

    public static void main(String[] args) throws Exception {
        MethodInterceptor logging = (self, method, arguments, proxy) -> {
            System.out.println(method.getName() + java.util.Arrays.toString(arguments));
            return proxy.invokeSuper(self, arguments);
        };
        Account account = (Account) Enhancer.create(Account.class, logging);
        System.out.println(account.deposit(5) + " " + account.getClass().getSuperclass());
        System.out.println(FastClass.create(Account.class).invoke("deposit", new Class<?>[] {long.class}, account, new Object[] {7L}));
        System.out.println(BeanMap.create(account).get("balance"));
    }
}
