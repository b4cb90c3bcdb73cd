# Untested: the tests have no container runtime. From the root of a checkout, after a build:
#   docker build -f deploy/Dockerfile -t millrace .
FROM flink:2.2.1-java17
COPY --chown=flink:flink job/target/millrace.jar /opt/flink/usrlib/millrace.jar
# For checkpoints in S3.
RUN mkdir -p plugins/s3 && cp opt/flink-s3-fs-presto-*.jar plugins/s3/
