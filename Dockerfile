FROM golang:1.26-trixie AS build
WORKDIR /src
# Litestream takes longest and changes least, so it has a layer of its own.
COPY Makefile ./
COPY tools/go.mod tools/go.sum tools/
RUN make litestream
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN make build

FROM debian:trixie-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data belfry \
    && install -d -m 700 -o belfry -g belfry /data
COPY --from=build /src/belfry /src/litestream /src/start.sh /src/litestream.yml /opt/belfry/
ENV PATH=/opt/belfry:$PATH \
    BELFRY_ADDR=:8080 \
    BELFRY_DB=/data/belfry.db
USER belfry
WORKDIR /data
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["/opt/belfry/start.sh"]
