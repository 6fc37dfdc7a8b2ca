// flags: -Xms256m -Xmx256m

import java.util.*;

/** A bytecode interpreter: one switch over an enum. */
public class StackMachine {
    enum Op { PUSH, LOAD, STORE, ADD, MULTIPLY, REMAINDER, LESS, JUMP_IF, HALT }
    record Instruction(Op op, int operand) {}

    static final List<Instruction> PROGRAM = Arrays.stream(("LOAD 1,PUSH 31,MULTIPLY 0,LOAD 0,ADD 0,PUSH 1000003,REMAINDER 0,STORE 1,"
            + "LOAD 0,PUSH 1,ADD 0,STORE 0,LOAD 0,PUSH 100000,LESS 0,JUMP_IF 0,LOAD 1,HALT 0").split(","))
            .map(text -> text.split(" ")).map(parts -> new Instruction(Op.valueOf(parts[0]), Integer.parseInt(parts[1]))).toList();

    static long work() {
        Deque<Long> stack = new ArrayDeque<>();
        long[] variables = new long[2];
        for (int pc = 0; ; ) {
            Instruction next = PROGRAM.get(pc++);
            switch (next.op()) {
                case PUSH -> stack.push((long) next.operand());
                case LOAD -> stack.push(variables[next.operand()]);
                case STORE -> variables[next.operand()] = stack.pop();
                case ADD -> stack.push(stack.pop() + stack.pop());
                case MULTIPLY -> stack.push(stack.pop() * stack.pop());
                case REMAINDER -> { long divisor = stack.pop(); stack.push(stack.pop() % divisor); }
                case LESS -> stack.push(stack.pop() > stack.pop() ? 1L : 0L);
                case JUMP_IF -> { if (stack.pop() != 0) pc = next.operand(); }
                case HALT -> { return stack.pop(); }
            }
        }
    }

    public static void main(String[] args) {
        Timing.run(args, StackMachine::work);
    }
}
