// Draws the robot from its URDF's meshes. There is no perspective, so on the screen its gaze
// points straight at the tile that it looks at.

const HALF = 0.4; // metres from the eyes to each edge of the canvas

const VERTEX = `#version 300 es
in vec3 vertex, normal;
uniform vec3 place;
uniform vec4 turn;
out vec3 facing;
out float height;
vec3 turned(vec3 v) { return v + 2.0 * cross(turn.xyz, cross(turn.xyz, v) + turn.w * v); }
void main() {
  vec3 p = place + turned(vertex);
  facing = turned(normal).yzx;
  height = p.z;
  gl_Position = vec4(p.yz / ${HALF}, -p.x / 2.0, 1.0);
}`;

const FRAGMENT = `#version 300 es
precision mediump float;
in vec3 facing;
in float height;
uniform vec3 colour;
out vec4 pixel;
void main() {
  vec3 n = normalize(facing), key = normalize(vec3(-0.25, 0.4, 0.9));
  vec3 light = vec3(0.5, 0.38, 0.33) + vec3(0.55, 0.64, 0.64) * smoothstep(-0.4, 0.95, dot(n, key));
  light *= mix(0.8, 1.0, smoothstep(-0.3, -0.08, height));
  vec3 torches = vec3(1.0, 0.6, 0.22) * 0.4 * pow(1.0 - abs(n.z), 2.5) * abs(n.x);
  float shine = 0.1 * pow(max(dot(n, normalize(key + vec3(0, 0, 1))), 0.0), 40.0);
  pixel = vec4(colour * light + torches + shine, 1.0);
}`;

const bytes = (text) => Uint8Array.from(atob(text), (each) => each.charCodeAt(0)).buffer;

function normalsOf(vertices, faces) {
  const normals = new Float32Array(vertices.length);
  for (let face = 0; face < faces.length; face += 3) {
    const [a, b, c] = [0, 1, 2].map((corner) => 3 * faces[face + corner]);
    const side = (to, axis) => vertices[to + (axis % 3)] - vertices[a + (axis % 3)];
    for (let axis = 0; axis < 3; axis++) {
      const part = side(b, axis + 1) * side(c, axis + 2) - side(b, axis + 2) * side(c, axis + 1);
      for (const corner of [a, b, c]) normals[corner + axis] += part;
    }
  }
  for (let at = 0; at < normals.length; at += 3) {
    const length = Math.hypot(normals[at], normals[at + 1], normals[at + 2]) || 1;
    for (let axis = 0; axis < 3; axis++) normals[at + axis] /= length;
  }
  return normals;
}

export class Robot {
  parts = [];
  poses = [];

  constructor(canvas) {
    const gl = (this.gl = canvas.getContext("webgl2"));
    if (!gl) return;
    this.program = gl.createProgram();
    for (const [kind, source] of [[gl.VERTEX_SHADER, VERTEX], [gl.FRAGMENT_SHADER, FRAGMENT]]) {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
    gl.useProgram(this.program);
    gl.enable(gl.DEPTH_TEST);
    this.uniforms = ["place", "turn", "colour"].map((name) => gl.getUniformLocation(this.program, name));
    canvas.addEventListener("webglcontextlost", () => location.reload());
  }

  build(shapes) {
    const gl = this.gl;
    if (!gl) return;
    this.poses = [];
    this.parts = shapes.map((shape) => {
      const vertices = new Float32Array(bytes(shape.vertices));
      const faces = new Uint32Array(bytes(shape.faces));
      const arrays = gl.createVertexArray();
      gl.bindVertexArray(arrays);
      for (const [name, data] of [["vertex", vertices], ["normal", normalsOf(vertices, faces)]]) {
        const slot = gl.getAttribLocation(this.program, name);
        gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
        gl.bufferData(gl.ARRAY_BUFFER, data, gl.STATIC_DRAW);
        gl.enableVertexAttribArray(slot);
        gl.vertexAttribPointer(slot, 3, gl.FLOAT, false, 0, 0);
      }
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, faces, gl.STATIC_DRAW);
      return { arrays, count: faces.length, link: shape.link, colour: shape.colour.map((x) => x / 255) };
    });
  }

  move(poses) {
    this.poses = poses;
    if (this.gl) this.frame ??= requestAnimationFrame(() => this.draw());
  }

  draw() {
    const { gl, uniforms: [place, turn, colour] } = this;
    const size = Math.round(gl.canvas.clientWidth * Math.min(devicePixelRatio, 2));
    this.frame = null;
    if (gl.canvas.width !== size) gl.canvas.width = gl.canvas.height = size;
    gl.viewport(0, 0, size, size);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    for (const part of this.parts) {
      const pose = this.poses[part.link];
      if (!pose) continue;
      gl.uniform3fv(place, pose.slice(0, 3));
      gl.uniform4fv(turn, pose.slice(3));
      gl.uniform3fv(colour, part.colour);
      gl.bindVertexArray(part.arrays);
      gl.drawElements(gl.TRIANGLES, part.count, gl.UNSIGNED_INT, 0);
    }
  }
}
