FROM python:3.15-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /app && /app/bin/pip install --no-cache-dir -c constraints.txt . && /app/bin/pip uninstall -y pip

FROM python:3.15-slim
RUN useradd --uid 10001 firefly && install -d -o firefly -m 700 /data
COPY --from=build /app /app
# The container's own address means nothing outside it.
ENV PATH=/app/bin:$PATH FIREFLY_DATA=/data FIREFLY_LAN_ADDRESS=localhost
USER firefly
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --start-period=30s CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz', timeout=10)"]
CMD ["firefly-ledger", "serve", "--lan"]
