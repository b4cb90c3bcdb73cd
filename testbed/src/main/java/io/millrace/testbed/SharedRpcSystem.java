package io.millrace.testbed;

import java.lang.reflect.Proxy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.rpc.RpcSystem;
import org.apache.flink.runtime.rpc.RpcSystemLoader;
import org.apache.flink.runtime.rpc.pekko.PekkoRpcSystemLoader;

/**
 * Flink loads Pekko's classes anew for each cluster, which would be half the work of a JVM that
 * runs hundreds of jobs. Each cluster still has actors of its own.
 */
public final class SharedRpcSystem implements RpcSystemLoader {
  private static final RpcSystem PEKKO =
      new PekkoRpcSystemLoader().loadRpcSystem(new Configuration());

  static {
    // This removes the jar that Flink has unpacked.
    Runtime.getRuntime().addShutdownHook(new Thread(PEKKO::close));
  }

  @Override
  public int getLoadPriority() {
    return -1;
  }

  @Override
  public RpcSystem loadRpcSystem(Configuration configuration) {
    return (RpcSystem)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {RpcSystem.class},
            (proxy, method, arguments) ->
                method.getName().equals("close") ? null : method.invoke(PEKKO, arguments));
  }
}
