# Any Debian-based image with Python 3.11 or later will do.
ARG BASE=python:3.11-slim

FROM ${BASE} AS packages
# binutils is for strip, and g++ for hdbscan, which has no wheel for Arm.
RUN apt-get update \
    && apt-get install -y --no-install-recommends binutils $([ "$(uname -m)" = x86_64 ] || echo g++)
COPY requirements.txt /tmp/
ENV PATH=/opt/venv/bin:$PATH
RUN python3 -m venv /opt/venv \
    && pip install --no-cache-dir --no-deps -r /tmp/requirements.txt \
    && pip check \
    && pip uninstall -y pip setuptools
# Never used: test suites, C sources, notebook extensions, Arrow's network clients and symbols.
# Bytecode stays, for a quick start. The last line fails the build if too much has gone.
RUN cd /opt/venv/lib/python3*/site-packages \
    && find . -type d -name tests -prune -exec rm -r {} + \
    && find . -type f -regex '.*\.\(c\|cc\|cpp\|h\|hpp\|pxd\|pxi\|pyx\)' -delete \
    && rm -rf /opt/venv/share pydeck/nbextension/static \
        plotly/labextension plotly/package_data/widgetbundle.js \
        pyarrow/*flight*.so* pyarrow/*_s3*.so* \
    && find hdbscan llvmlite pyarrow -type f -name '*.so*' -exec strip --strip-unneeded {} + \
    && python -c "import hdbscan, numba, pyarrow.csv, pyarrow.dataset, pyarrow.parquet, streamlit"

FROM ${BASE}
COPY --from=packages /opt/venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH PYTHONUNBUFFERED=1
WORKDIR /app
COPY . .
RUN chmod -R a+rX . \
    && python -m compileall -q . \
    && NUMBA_CACHE_DIR=/app/kernels python -m clustering_ui.shell.warm_up \
    && chmod -R a+rX kernels

ENV HOME=/tmp \
    NUMBA_CACHE_DIR=/tmp/kernels \
    STREAMLIT_SERVER_ADDRESS=0.0.0.0 \
    STREAMLIT_SERVER_PORT=8501
USER 10001:10001
EXPOSE 8501
HEALTHCHECK --interval=10s --timeout=10s --start-period=180s CMD ["python", "deploy/health.py"]
CMD ["python", "-m", "deploy.start"]
