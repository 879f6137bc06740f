package dev.propcov.runner.guard;

import java.io.FileDescriptor;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Tells connections and datagrams that stay in this JVM from those that go elsewhere. */
final class NetworkRules {
  private final Policy policy;
  private final JdkAccess jdk;

  /** Newest first. The system picks a socket's port after the hook, so it is asked for later. */
  private final Deque<WeakReference<FileDescriptor>> bound = new ArrayDeque<>();

  private @Nullable Method localAddress;

  NetworkRules(Policy policy, JdkAccess jdk) {
    this.policy = policy;
    this.jdk = jdk;
  }

  synchronized void bind(FileDescriptor socket) {
    if (bound.size() % 1024 == 1023) {
      bound.removeIf(it -> it.get() == null);
    }
    bound.addFirst(new WeakReference<>(socket));
  }

  void connect(InetAddress address, int port) throws ReflectiveOperationException, SocketException {
    if (!isLocal(address) || !listensOn(address, port)) {
      policy.reachOutside(Action.CONNECT, address.getHostAddress() + ":" + port, policy.callers());
    }
  }

  void ping(InetAddress address) throws SocketException {
    if (!isLocal(address)) {
      policy.reachOutside(Action.CONNECT, address.getHostAddress(), policy.callers());
    }
  }

  /** A look-up sends the name to a server, so it is only for the names that the tests ask for. */
  void lookUp(String name) {
    if (!name.equalsIgnoreCase("localhost")
        && !policy.callers().passThrough(InetAddress.class.getName(), "getLocalHost")) {
      policy.demand(Action.LOOK_UP, name, Policy.permit("look up", name));
    }
  }

  void lookUp(InetAddress address) throws SocketException {
    if (!isLocal(address)) {
      lookUp(address.getHostAddress());
    }
  }

  private static boolean isLocal(InetAddress address) throws SocketException {
    return address.isLoopbackAddress()
        || address.isAnyLocalAddress()
        || NetworkInterface.getByInetAddress(address) != null;
  }

  private synchronized boolean listensOn(InetAddress address, int port)
      throws ReflectiveOperationException {
    if (localAddress == null) {
      localAddress = jdk.method("sun.nio.ch.Net", "localAddress", FileDescriptor.class);
    }
    for (Iterator<WeakReference<FileDescriptor>> each = bound.iterator(); each.hasNext(); ) {
      FileDescriptor socket = each.next().get();
      try {
        InetSocketAddress own =
            socket == null ? null : (InetSocketAddress) localAddress.invoke(null, socket);
        if (own == null) {
          each.remove();
        } else if (own.getPort() == port && receives(own.getAddress(), address)) {
          return true;
        }
      } catch (InvocationTargetException closed) {
        each.remove();
      }
    }
    return false;
  }

  private static boolean receives(InetAddress own, InetAddress wanted) {
    return own.isAnyLocalAddress() || wanted.isAnyLocalAddress() || own.equals(wanted);
  }
}
