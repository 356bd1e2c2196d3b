FROM node:24-bookworm-slim
COPY deploy /opt/eveable/deploy/
RUN cd /opt/eveable/deploy && npm ci --ignore-scripts --no-audit --no-fund --cache /tmp/npm && rm -rf /tmp/npm

COPY scripts /opt/eveable/scripts/
