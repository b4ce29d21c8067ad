# Build from the repository root: docker build -f deploy/Dockerfile -t formline:0.1.0 .
FROM python:3.12-slim AS build
COPY . /source
RUN python -m venv /opt/formline && /opt/formline/bin/pip install --no-cache-dir /source

FROM python:3.12-slim
RUN useradd --uid 10001 --no-create-home formline
COPY --from=build /opt/formline /opt/formline
# Numba keeps compiled code in /tmp, the only place that needs to be writable.
ENV PATH=/opt/formline/bin:$PATH NUMBA_CACHE_DIR=/tmp/numba FORMLINE_LOG_FORMAT=json
USER 10001
EXPOSE 6066
CMD ["faust", "-A", "formline.streams", "worker"]
