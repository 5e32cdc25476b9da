import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import io.grpc.*;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import maestro.Driver;
import maestro.KeyCode;
import maestro.Point;
import maestro.ScreenRecording;
import maestro.drivers.AndroidDriver;
import maestro_android.MaestroAndroid.*;
import maestro_android.MaestroDriverGrpc;

/**
 * Answers a list of flows, each with the address of a scripted phone, with how they end. Maestro's own Android driver does the
 * waiting, the reading and the gestures; its adb and its app on the device are replaced by calls to the phone.
 */
final class Phone implements Main.Oracle {
  /** They mostly wait. */
  private static final int FLOWS_AT_ONCE = 96;

  @Override
  public Object answer(JsonNode flows) throws Exception {
    System.setProperty("kotlinx.coroutines.io.parallelism", String.valueOf(2 * FLOWS_AT_ONCE));
    System.setProperty("http.maxConnections", String.valueOf(FLOWS_AT_ONCE));
    List<Callable<Object>> runs = new ArrayList<>();
    flows.forEach(flow -> runs.add(() -> Execution.run(new Link(flow).driver(), Map.of(), flow)));
    List<Object> results = new ArrayList<>();
    for (var result : Executors.newFixedThreadPool(FLOWS_AT_ONCE).invokeAll(runs)) {
      results.add(result.get());
    }
    return results;
  }

  /** One flow's way to its phone. */
  private static final class Link extends Channel {
    private final String address;
    private final long deadline;

    Link(JsonNode flow) {
      address = flow.get("phone").asText();
      deadline = System.currentTimeMillis() + flow.get("limitMs").asLong();
    }

    /** Posts a method with pairs of name and value. */
    private byte[] post(String method, Object... fields) {
      if (System.currentTimeMillis() > deadline) {
        throw new IllegalStateException("the flow is over its time limit");
      }
      Map<Object, Object> call = new HashMap<>(Map.of("method", method));
      for (int i = 0; i < fields.length; i += 2) {
        call.put(fields[i], fields[i + 1]);
      }
      try {
        var connection = new URL(address).openConnection(java.net.Proxy.NO_PROXY);
        connection.setDoOutput(true);
        connection.getOutputStream().write(Main.JSON.writeValueAsBytes(call));
        try (var in = connection.getInputStream()) {
          return in.readAllBytes();
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private String ask(String method) {
      return new String(post(method), StandardCharsets.UTF_8);
    }

    Driver driver() throws ReflectiveOperationException {
      var adb = Kotlin.implement(dadb.Dadb.class, (name, method, arguments) -> {
        if (!name.equals("shell")) {
          throw new IOException("the phone's adb has no " + name);
        }
        return shell(((String) arguments[0]).split(" "));
      });
      var real = new AndroidDriver(adb, null, "", false, new maestro.utils.NoOpMetrics());
      var stub = AndroidDriver.class.getDeclaredField("blockingStub");
      stub.setAccessible(true);
      stub.set(real, MaestroDriverGrpc.newBlockingStub(this));
      return Kotlin.implement(Driver.class, (name, method, a) -> {
        switch (name) {
          case "launchApp" -> post(name, "app", a[0], "arguments", a[1]);
          case "stopApp", "killApp", "clearAppState" -> post(name, "app", a[0]);
          case "setPermissions" -> post(name, "app", a[0], "permissions", a[1]);
          case "openLink" -> post(name, "text", a[0], "app", a[1], "autoVerify", a[2], "on", a[3]);
          case "clearKeychain" -> post(name);
          case "setLocation" -> post(name, "place", a);
          case "setOrientation" -> post(name, "text", ((Enum<?>) a[0]).name());
          case "setAirplaneMode" -> post(name, "on", a[0]);
          case "addMedia" -> post(name, "files", ((List<?>) a[0]).stream().map(file -> ((File) file).getName()).toList());
          case "longPress" -> post(name, "from", point(((Point) a[0]).getX(), ((Point) a[0]).getY()), "number", 3000);
          case "setAndroidChromeDevToolsEnabled" -> {} // the phone has no WebViews
          case "isAirplaneModeEnabled" -> {
            return Boolean.parseBoolean(ask(name));
          }
          case "startScreenRecording" -> {
            post(name);
            return (ScreenRecording) () -> {};
          }
          default -> {
            return delegate(real, name, method, a);
          }
        }
        return null;
      });
    }

    /** The phone is told of a key by its name; the driver's own call then supplies the pause after it. */
    private Object delegate(Driver real, String name, java.lang.reflect.Method method, Object[] arguments) throws Throwable {
      switch (name) {
        case "pressKey" -> post(name, "text", ((KeyCode) arguments[0]).getDescription());
        case "backPress", "hideKeyboard" -> post(name);
        default -> {}
      }
      try {
        return method.invoke(real, arguments);
      } catch (java.lang.reflect.InvocationTargetException e) {
        throw e.getCause();
      }
    }

    private dadb.AdbShellResponse shell(String[] words) throws IOException {
      if (words[1].equals("swipe")) {
        int[] n = java.util.Arrays.stream(words, 2, 7).mapToInt(Integer::parseInt).toArray();
        post("swipe", "from", point(n[0], n[1]), "to", point(n[2], n[3]), "number", n[4]);
      } else if (!words[1].equals("keyevent")) {
        throw new IOException("the phone's shell has no " + String.join(" ", words));
      }
      return new dadb.AdbShellResponse("", "", 0);
    }

    private static Map<String, Integer> point(int x, int y) {
      return Map.of("x", x, "y", y);
    }

    /** Does what Maestro's app on the device does with a request. */
    private Object serve(Object request) {
      if (request instanceof ViewHierarchyRequest) {
        return ViewHierarchyResponse.newBuilder().setHierarchy(ask("viewHierarchy")).build();
      } else if (request instanceof ScreenshotRequest) {
        return ScreenshotResponse.newBuilder().setBytes(ByteString.copyFrom(post("screenshot"))).build();
      } else if (request instanceof CheckWindowUpdatingRequest) {
        return CheckWindowUpdatingResponse.newBuilder().setIsWindowUpdating(Boolean.parseBoolean(ask("isWindowUpdating"))).build();
      } else if (request instanceof DeviceInfoRequest) {
        String[] size = ask("deviceInfo").split(" ");
        return DeviceInfo.newBuilder().setWidthPixels(Integer.parseInt(size[0])).setHeightPixels(Integer.parseInt(size[1])).build();
      } else if (request instanceof TapRequest tap) {
        post("tap", "from", point(tap.getX(), tap.getY()));
        return TapResponse.getDefaultInstance();
      } else if (request instanceof InputTextRequest input) {
        post("inputText", "text", input.getText());
        return InputTextResponse.getDefaultInstance();
      }
      post("eraseText", "number", ((EraseAllTextRequest) request).getCharactersToErase());
      return EraseAllTextResponse.getDefaultInstance();
    }

    @Override
    public <Q, A> ClientCall<Q, A> newCall(MethodDescriptor<Q, A> method, CallOptions options) {
      return new ClientCall<>() {
        private Listener<A> listener;

        @Override
        public void start(Listener<A> listener, Metadata headers) {
          this.listener = listener;
        }

        @Override
        @SuppressWarnings("unchecked")
        public void sendMessage(Q request) {
          listener.onMessage((A) serve(request));
          listener.onClose(Status.OK, new Metadata());
        }

        @Override
        public void request(int messages) {}

        @Override
        public void halfClose() {}

        @Override
        public void cancel(String message, Throwable cause) {}
      };
    }

    @Override
    public String authority() {
      return "phone";
    }
  }
}
