import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.EmptyCoroutineContext;
import kotlin.jvm.JvmClassMappingKt;
import kotlin.reflect.KParameter;
import kotlin.reflect.full.KClasses;
import kotlinx.coroutines.BuildersKt;

/** Reaches the parts of Kotlin classes that Java cannot name. */
final class Kotlin {
  /** Calls a primary constructor with named arguments, leaving the rest at their defaults. */
  static <T> T construct(Class<T> type, Map<String, ?> arguments) {
    var constructor = KClasses.getPrimaryConstructor(JvmClassMappingKt.getKotlinClass(type));
    Map<KParameter, Object> given = new HashMap<>();
    for (KParameter parameter : constructor.getParameters()) {
      if (arguments.containsKey(parameter.getName())) {
        given.put(parameter, arguments.get(parameter.getName()));
      }
    }
    return constructor.callBy(given);
  }

  /** Reads a field, private or not. The owner is null for a static one. */
  static Object field(Class<?> type, Object owner, String name) throws ReflectiveOperationException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field.get(owner);
  }

  /** Calls a method, private or not, and throws what it throws. */
  static Object call(Object owner, String name, Object... arguments) {
    for (Method method : owner.getClass().getDeclaredMethods()) {
      if (sourceName(method).equals(name) && !method.isSynthetic()) {
        method.setAccessible(true);
        try {
          return method.invoke(owner, arguments);
        } catch (InvocationTargetException e) {
          throw Kotlin.<RuntimeException>unchecked(e.getCause());
        } catch (IllegalAccessException e) {
          throw new IllegalStateException(e);
        }
      }
    }
    throw new IllegalArgumentException("no method " + name);
  }

  interface Suspending {
    Object call(Continuation<Object> continuation);
  }

  /** Runs a suspending function to its end. */
  static Object await(Suspending function) throws InterruptedException {
    return BuildersKt.<Object>runBlocking(EmptyCoroutineContext.INSTANCE, (scope, continuation) -> function.call(continuation));
  }

  interface Calls {
    Object answer(String name, Method method, Object[] arguments) throws Throwable;
  }

  /** Implements an interface by the names of its methods. */
  static <T> T implement(Class<T> type, Calls calls) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type},
        (proxy, method, arguments) -> calls.answer(sourceName(method), method, arguments)));
  }

  /** Kotlin adds a suffix to the name of a method that takes a value class. */
  private static String sourceName(Method method) {
    return method.getName().split("-")[0];
  }

  @SuppressWarnings("unchecked")
  static <E extends Throwable> E unchecked(Throwable e) throws E {
    throw (E) e;
  }
}
