package dev.propcov.runner.guard;

import java.lang.reflect.Method;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.DosFileAttributeView;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.nio.file.spi.FileSystemProvider;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.Type;

/** Makes sure that each {@link Checkpoint} of this JDK has its hook, before foreign code runs. */
final class Inspection {
  private static final List<Class<? extends FileAttributeView>> VIEWS =
      Arrays.asList(
          BasicFileAttributeView.class,
          PosixFileAttributeView.class,
          DosFileAttributeView.class,
          AclFileAttributeView.class,
          UserDefinedFileAttributeView.class);

  private final JdkWeaver weaver;
  private final JdkAccess jdk;

  Inspection(JdkWeaver weaver, JdkAccess jdk) {
    this.weaver = weaver;
    this.jdk = jdk;
  }

  /** Throws if a hook is missing. */
  void run() throws ReflectiveOperationException {
    FileSystemProvider provider = FileSystems.getDefault().provider();
    for (Checkpoint checkpoint : Checkpoint.values()) {
      if (checkpoint.need == Checkpoint.Need.IN_PROVIDER) {
        inspect(checkpoint, FileSystemProvider.class, provider);
      } else if (checkpoint.need == Checkpoint.Need.IN_VIEWS) {
        inspectViews(checkpoint, provider);
      } else if (checkpoint.isIn(checkpoint.owner, weaver.isJava8) && load(checkpoint)) {
        for (String method : checkpoint.methods) {
          require(checkpoint.owner + "." + method);
        }
      }
    }
    if (weaver.fault != null) {
      throw new ReflectiveOperationException(weaver.fault);
    }
  }

  /** A class gets its hooks as it loads. Returns false for one that this JDK may lack, and does. */
  private static boolean load(Checkpoint checkpoint) throws ClassNotFoundException {
    try {
      Class.forName(checkpoint.owner.replace('/', '.'), false, null);
      return true;
    } catch (ClassNotFoundException absent) {
      if (checkpoint.need == Checkpoint.Need.IF_PRESENT) {
        return false;
      }
      throw absent;
    }
  }

  private void inspectViews(Checkpoint checkpoint, FileSystemProvider provider)
      throws ReflectiveOperationException {
    Path any = FileSystems.getDefault().getPath("");
    for (Class<? extends FileAttributeView> type : VIEWS) {
      FileAttributeView view = provider.getFileAttributeView(any, type);
      if (view != null) {
        inspect(checkpoint, type, view);
        jdk.field(view.getClass(), "file");
        jdk.field(view.getClass(), "followLinks");
      }
    }
  }

  private void inspect(Checkpoint checkpoint, Class<?> contract, Object implementation)
      throws NoSuchMethodException {
    for (Method declared : contract.getMethods()) {
      String key = declared.getName() + Type.getMethodDescriptor(declared);
      if (checkpoint.takes(key)) {
        Method actual =
            implementation.getClass().getMethod(declared.getName(), declared.getParameterTypes());
        require(Type.getInternalName(actual.getDeclaringClass()) + "." + key);
      }
    }
  }

  private void require(String start) throws NoSuchMethodException {
    for (String method : weaver.hooked) {
      if (method.startsWith(start)) {
        return;
      }
    }
    String name = start.substring(0, start.indexOf('(')).replace('/', '.');
    throw new NoSuchMethodException(name + " takes no hook");
  }
}
