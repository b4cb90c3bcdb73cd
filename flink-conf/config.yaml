# A standalone cluster on one machine, as the tests run it. For several machines, change the
# addresses, and put the two folders where all of them can reach.
jobmanager.rpc.address: 127.0.0.1
jobmanager.bind-host: 127.0.0.1
taskmanager.host: 127.0.0.1
taskmanager.bind-host: 127.0.0.1
rest.address: 127.0.0.1
rest.bind-address: 127.0.0.1

execution.checkpointing.dir: file:///var/lib/millrace/checkpoints
execution.checkpointing.savepoint-dir: file:///var/lib/millrace/savepoints

jobmanager.memory.process.size: 1024m
taskmanager.memory.process.size: 1536m
taskmanager.numberOfTaskSlots: 1
# The job's state is a few positions, on the heap. gRPC's buffers are off it.
taskmanager.memory.managed.size: 0m
taskmanager.memory.task.off-heap.size: 256m

# What Flink itself needs on Java 17.
env.java.opts.all: --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED --add-opens=java.base/sun.nio.ch=ALL-UNNAMED

# For deploy/alerts.yaml. The reporter listens on every interface.
# metrics.reporter.prom.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory
