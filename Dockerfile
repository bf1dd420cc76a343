# Not run: see "Containers" in docs/kafka.md for what has been checked.

FROM python:3.12-slim-bookworm AS build
RUN pip install --no-cache-dir "uv>=0.13,<0.14"
ENV UV_PROJECT_ENVIRONMENT=/opt/parceldesk UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /src
# The dependencies get a layer of their own, since they change less often than the code.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --no-editable

FROM python:3.12-slim-bookworm
RUN useradd --create-home --uid 10001 parceldesk
COPY --from=build /opt/parceldesk /opt/parceldesk
ENV PATH=/opt/parceldesk/bin:$PATH
USER 10001
WORKDIR /home/parceldesk
ENTRYPOINT ["parceldesk"]
CMD ["--help"]
