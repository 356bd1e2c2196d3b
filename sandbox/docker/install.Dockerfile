FROM node:24-bookworm-slim
COPY scripts /opt/eveable/scripts/
