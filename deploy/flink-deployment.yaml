# For the Flink Kubernetes Operator. Untested: the tests have no Kubernetes.
# It needs the ConfigMap millrace, with pipeline.yaml, and the Secret millrace, whose keys are the
# variables that the file names.
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: millrace
spec:
  image: millrace
  flinkVersion: v2_2
  serviceAccount: flink
  flinkConfiguration:
    execution.checkpointing.dir: s3://YOUR-BUCKET/millrace/checkpoints
    execution.checkpointing.savepoint-dir: s3://YOUR-BUCKET/millrace/savepoints
    high-availability.type: kubernetes
    high-availability.storageDir: s3://YOUR-BUCKET/millrace/ha
    taskmanager.memory.managed.size: 0m
    taskmanager.memory.task.off-heap.size: 256m
    metrics.reporter.prom.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory
  jobManager:
    resource: {memory: 1024m, cpu: 0.5}
  taskManager:
    resource: {memory: 1536m, cpu: 1}
  podTemplate:
    spec:
      containers:
        - name: flink-main-container
          envFrom:
            - secretRef: {name: millrace}
          volumeMounts:
            - {name: pipeline, mountPath: /etc/millrace}
      volumes:
        - name: pipeline
          configMap: {name: millrace}
  job:
    jarURI: local:///opt/flink/usrlib/millrace.jar
    args: [run, /etc/millrace/pipeline.yaml]
    parallelism: 1
    upgradeMode: savepoint
