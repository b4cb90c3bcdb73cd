package io.millrace.testbed;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ServerSocketFactory;

/** A loopback proxy in front of a real server, which can cut connections or hold answers back. */
public final class Valve implements AutoCloseable {
  private final ServerSocket listener;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final String host;
  private final int port;
  private volatile boolean cut;
  private long allowance = Long.MAX_VALUE;
  private long passed;

  /**
   * @param address the server's host:port
   */
  public Valve(String address) throws IOException {
    this(address, ServerSocketFactory.getDefault());
  }

  /**
   * @param front makes the socket that clients connect to, which may be one with TLS
   */
  public Valve(String address, ServerSocketFactory front) throws IOException {
    listener = front.createServerSocket(0, 50, InetAddress.getLoopbackAddress());
    host = address.substring(0, address.lastIndexOf(':'));
    port = Integer.parseInt(address.substring(address.lastIndexOf(':') + 1));
    inBackground(this::accept);
  }

  public String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  /** Lets only this many more bytes come from the server. */
  public synchronized void allow(long bytes) {
    allowance = bytes;
    notifyAll();
  }

  public synchronized boolean isHolding() {
    return allowance == 0;
  }

  /** The bytes that have come from the server. */
  public synchronized long passed() {
    return passed;
  }

  /** Drops every connection, and new ones too until {@link #mend}. */
  public void cut() {
    cut = true;
    sockets.forEach(this::drop);
    allow(Long.MAX_VALUE);
  }

  public void mend() {
    cut = false;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cut();
  }

  private void accept() throws IOException {
    while (true) {
      Socket client = listener.accept();
      sockets.add(client);
      if (cut) {
        drop(client);
      } else {
        connect(client);
      }
    }
  }

  private void connect(Socket client) {
    try {
      Socket server = new Socket(host, port);
      sockets.add(server);
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      inBackground(() -> pump(client, server, false));
      inBackground(() -> pump(server, client, true));
    } catch (IOException serverAway) {
      drop(client);
    }
  }

  private void pump(Socket from, Socket to, boolean metered)
      throws IOException, InterruptedException {
    try {
      InputStream in = from.getInputStream();
      OutputStream out = to.getOutputStream();
      byte[] buffer = new byte[1 << 16];
      for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
        for (int sent = 0; sent < length; ) {
          int part = metered ? take(length - sent) : length;
          out.write(buffer, sent, part);
          sent += part;
        }
      }
    } finally {
      drop(from);
      drop(to);
    }
  }

  private synchronized int take(int wanted) throws InterruptedException {
    while (allowance == 0) {
      wait();
    }
    int granted = (int) Math.min(wanted, allowance);
    allowance -= granted;
    passed += granted;
    return granted;
  }

  private void drop(Socket socket) {
    sockets.remove(socket);
    try {
      socket.close();
    } catch (IOException alreadyBroken) {
      // Closed is all that is wanted.
    }
  }

  private interface Work {
    void run() throws IOException, InterruptedException;
  }

  private static void inBackground(Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException | InterruptedException closed) {
                // Each of these loops ends when its socket is closed.
              }
            },
            "valve");
    thread.setDaemon(true);
    thread.start();
  }
}
