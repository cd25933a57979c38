# Any Debian-based image with Python 3.11 or later will do.
ARG BASE=python:3.11-slim

FROM ${BASE} AS packages
# hdbscan has no wheel for Arm.
RUN [ "$(uname -m)" = x86_64 ] \
    || { apt-get update && apt-get install -y --no-install-recommends g++; }
COPY requirements.txt /tmp/
ENV PATH=/opt/venv/bin:$PATH
# pip and the libraries' own test suites are never used. NumPy imports from its tests.
RUN python3 -m venv /opt/venv \
    && pip install --no-cache-dir --no-deps -r /tmp/requirements.txt \
    && pip check \
    && pip uninstall -y pip setuptools \
    && find /opt/venv -type d -name tests -not -path '*/numpy/*' -prune -exec rm -r {} +

FROM ${BASE}
COPY --from=packages /opt/venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH PYTHONUNBUFFERED=1
WORKDIR /app
COPY . .
RUN chmod -R a+rX . \
    && python -m compileall -q . \
    && NUMBA_CACHE_DIR=/app/kernels python -m clustering_ui.warm_up \
    && chmod -R a+rX kernels

ENV HOME=/tmp \
    NUMBA_CACHE_DIR=/tmp/kernels \
    STREAMLIT_SERVER_ADDRESS=0.0.0.0 \
    STREAMLIT_SERVER_PORT=8501
USER 10001:10001
EXPOSE 8501
HEALTHCHECK --interval=10s --timeout=10s --start-period=180s CMD ["python", "deploy/health.py"]
CMD ["python", "-m", "deploy.start"]
