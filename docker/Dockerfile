# Build from the top of the checkout: docker build --file docker/Dockerfile --tag deskgym .
FROM python:3.12-slim-bookworm

RUN apt-get update \
    && apt-get install --yes --no-install-recommends chromium-headless-shell curl fonts-noto-core socat tini \
    && rm -rf /var/lib/apt/lists/*

COPY . /tmp/source
RUN pip install --no-cache-dir --constraint /tmp/source/constraints.txt '/tmp/source[postgres]' \
    && rm -rf /tmp/source

RUN useradd --create-home --uid 10001 deskgym && install --directory --owner deskgym /data
USER 10001
ENV DESKGYM_HOME=/data DESKGYM_LOG_FORMAT=json
WORKDIR /home/deskgym
VOLUME /data
EXPOSE 8000 8001

HEALTHCHECK --interval=15s --timeout=10s --start-period=60s \
    CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:8001/api/v1/health"]
ENTRYPOINT ["tini", "--"]
CMD ["deskgym", "serve", "--host", "0.0.0.0"]
