# From the repository's root: docker build -f deploy/Dockerfile -t deertrail .
FROM python:3.13-slim

# The font lets PDFs hold Chinese, Japanese and Korean.
RUN apt-get update \
    && apt-get install -y --no-install-recommends make fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --home-dir /data --create-home deertrail

WORKDIR /app
COPY . .
RUN UV_NO_CACHE=1 make install EXTRAS=cluster && rm -rf .uv

USER deertrail
ENV PATH=/app/.venv/bin:$PATH PORTAL_DATA_DIR=/data
VOLUME /data
EXPOSE 8085
ENTRYPOINT ["deertrail"]
CMD ["serve", "--host", "0.0.0.0"]
