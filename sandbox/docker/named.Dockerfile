# A workspace's own image, with the Node that a sandbox's supervisor runs on. It needs glibc and a shell.
ARG IMAGE
FROM node:24-bookworm-slim AS node

FROM $IMAGE
COPY --from=node /usr/local /opt/eveable/node
COPY scripts /opt/eveable/scripts/
ENV PATH=$PATH:/opt/eveable/node/bin
