# From the top of the checkout: docker build -f docs/deploy/Dockerfile -t plumbline .
# This image has not been built or run by the project's tests.

FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN go build -trimpath -ldflags=-s -o /plumbline ./cmd/plumbline

FROM debian:bookworm-slim
RUN useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin plumbline \
    && install -d -o plumbline -g plumbline -m 0700 /var/lib/plumbline \
    && install -d /etc/plumbline
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /plumbline /usr/local/bin/
USER 10001
# These addresses are not loopback, so the first start needs PLUMBLINE_PASSWORD.
ENV PLUMBLINE_LISTEN=:7432 PLUMBLINE_HTTP=:7480 PLUMBLINE_DATA_DIR=/var/lib/plumbline PLUMBLINE_FILES_DIR=/etc/plumbline
VOLUME /var/lib/plumbline
EXPOSE 7432 7480
ENTRYPOINT ["plumbline"]
CMD ["serve"]
