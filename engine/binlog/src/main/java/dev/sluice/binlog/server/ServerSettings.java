package dev.sluice.binlog.server;

import com.google.common.base.Splitter;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A configuration folder: {@code canal.properties}, and a folder for each destination.
 *
 * @param address where to listen
 * @param credentials what a client must give
 * @param instances by destination
 * @param state the folder for what the server writes
 */
record ServerSettings(
    InetSocketAddress address,
    Credentials credentials,
    Map<String, InstanceSettings> instances,
    Path state) {

  static ServerSettings read(Path folder, Path state, Map<String, String> environment) {
    PropertyFile file = new PropertyFile(folder.resolve("canal.properties"), environment);
    // To a stock server a blank address means every interface.
    InetSocketAddress address =
        new InetSocketAddress(
            file.text("canal.ip", "127.0.0.1"), (int) file.number("canal.port", 11111, 0xFFFF));
    if (address.isUnresolved()) {
      throw file.invalid("canal.ip", "is no known host", "Write an address of this machine.");
    }
    Map<String, InstanceSettings> instances = new LinkedHashMap<>();
    Splitter names = Splitter.on(',').trimResults().omitEmptyStrings();
    for (String destination : names.split(file.text("canal.destinations", "example"))) {
      Path path = folder.resolve(destination).resolve("instance.properties");
      instances.put(destination, InstanceSettings.read(new PropertyFile(path, environment)));
    }
    return new ServerSettings(address, Credentials.read(file, state), instances, state);
  }
}
