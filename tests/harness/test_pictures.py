"""A step reuses the last picture when no frame has changed anything. No kind of change may slip past that."""

import pytest

from playing import only_virtual, script

PAINT = "const pen = surface.getContext('2d'); pen.fillStyle = color; pen.fillRect(0, 0, 2, 2)"
CHANGES = {
    "style": "box.style.background = color",
    "layer": "layer.style.opacity = color === 'red' ? 0.5 : 0.9",
    "scroll": "scrollTo(0, color === 'red' ? 1 : 2)",
    "frame": "inner.contentDocument.body.style.background = color",
    "canvas": f"const surface = canvas; {PAINT}",
    "WebGL": "const gl = canvas.getContext('webgl'); gl.clearColor(+(color === 'red'), 0, 0, 1); gl.clear(16384)",
    "worker's canvas": """const surface = window.painter ? undefined : canvas.transferControlToOffscreen();
                          window.painter ??= new Worker('/paint.js');
                          painter.postMessage({surface, color}, surface && [surface])""",
    "image": "image.src = `data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' style='background:${color}'/>`",
    "last moment": "setTimeout(() => box.style.background = color, 495)",
}


@only_virtual
@pytest.mark.parametrize("kind", CHANGES)
def test_a_change_after_a_rest_shows(play, kind):
    page = """<p id=box>box<p id=layer style='will-change: opacity'>layer</p><iframe id=inner></iframe>
              <canvas id=canvas></canvas><img id=image width=9 height=9><p style='height: 900px'>""" + script(f"""
              let color; (onkeydown = () => {{ color = color === 'red' ? 'blue' : 'red'; {CHANGES[kind]} }})()""")
    painter = f"let surface; onmessage = ({{data, data: {{color}}}}) => {{ surface ??= data.surface; {PAINT} }}"
    run = play(page, *[{"wait": "1s"}, {"press": "Shift"}] * 3, files={"/paint.js": painter})
    red, blue = run[0].picture, run[2].picture
    assert red != blue and [step.picture for step in run] == [red, red, blue, blue, red, red, blue]
