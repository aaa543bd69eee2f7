# One browser and one set of libraries for every machine. See docs/ci.md.
FROM debian:12 AS build
WORKDIR /src
COPY . .
RUN ./dev setup && cd build && cpack

FROM debian:12
RUN --mount=from=build,source=/src/build,target=/build \
    apt-get update -qq \
    && apt-get install -y -qq --no-install-recommends \
       /build/retake_*.deb ca-certificates chromium-headless-shell fonts-dejavu-core \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /work
CMD ["retake", "--help"]
