package dev.weft.kit.loop;

/** Something that an {@link EventLoop} polls while it is busy, and that calls {@link EventLoop#signal} when it is not. */
public abstract class Source {
    boolean busy;
    boolean signalled;
    boolean worked;
    boolean retired;
    boolean pollsMemory;

    /** Does a bounded amount of work, and returns whether there was any. It must not throw. */
    protected abstract boolean service();

    /** Arranges for a signal when there is work again. Returns false if there is some already. */
    protected abstract boolean arm();

    /** Lets the source stop asking for signals until it is armed, since it is served on every pass. */
    protected void disarm() {}
}
