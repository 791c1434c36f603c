# From the repository's root: docker build -f deploy/Dockerfile -t topseed .

FROM python:3.11-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/topseed && /opt/topseed/bin/pip install --no-cache-dir /source

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --create-home topseed && install -d -o topseed -g topseed -m 0700 /data
COPY --from=build /opt/topseed /opt/topseed
ENV PATH=/opt/topseed/bin:$PATH
USER 10001
# The database, its backups and the optional config.toml.
VOLUME /data
WORKDIR /data
ENTRYPOINT ["topseed"]
CMD ["run"]
