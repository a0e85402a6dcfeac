from django.http import HttpResponse
from django.shortcuts import render

from apps.studio.access import StudioRequest, requires


@requires()
def home(request: StudioRequest) -> HttpResponse:
    return render(request, "studio/base.html")
