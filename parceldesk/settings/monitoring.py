"""Where `worker` and `consume` answer /healthz and /metrics."""

from pydantic import Field

from parceldesk.settings import FromEnvironment


class MonitoringSettings(FromEnvironment):
    health_host: str = "127.0.0.1"
    # 0 takes any free port and logs it, so that processes on one host never collide.
    health_port: int = Field(default=0, ge=0, le=65535)
