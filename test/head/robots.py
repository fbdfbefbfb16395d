"""Small URDFs, written out from a line for each joint."""


def joint(name, parent, axis="0 0 1", xyz="0 0 0", rpy="0 0 0", kind="revolute", **more):
    """Its child link has the same name. `more` holds limits, and `mimic` and `soft` attributes."""
    mimic = f"<mimic {more.pop('mimic')}/>" if "mimic" in more else ""
    if "soft" in more:
        mimic += f'<safety_controller k_velocity="1" {more.pop("soft")}/>'
    limits = {"lower": -1.5, "upper": 1.5, "velocity": 3, **more}
    attributes = " ".join(f'{key}="{value}"' for key, value in limits.items())
    return f"""<link name="{name}"/>
        <joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{name}"/>
        <origin xyz="{xyz}" rpy="{rpy}"/><axis xyz="{axis}"/><limit {attributes}/>{mimic}</joint>"""


def urdf(*joints):
    return f'<robot name="test"><link name="base"/>{"".join(joints)}</robot>'


def on_a_waist(**waist):
    return urdf(
        joint("waist", "base", **{"xyz": "0 0 0.8", **waist}),
        joint("pan", "waist", xyz="0.05 0 0.5", lower=-1, upper=1),
        joint("tilt", "pan", "0 1 0", "0 0 0.05"),
        joint("camera", "tilt", xyz="0.05 0 0.05", kind="fixed"),
    )


def waisted_profile(folder):
    (folder / "robot.urdf").write_text(on_a_waist(lower=-0.5, upper=0.5))
    keys = "urdf: robot.urdf, gaze_links: [camera], forward: +x, neck: [pan, tilt], waist: waist"
    (folder / "head.yaml").write_text(f"{{version: 1, {keys}}}")
    return folder / "head.yaml"


def pan_tilt(**pan):
    return urdf(
        joint("pan", "base", xyz="0 0 1", **pan),
        joint("tilt", "pan", "0 1 0", "0.02 0 0.05"),
        joint("camera", "tilt", xyz="0.05 0.02 0.08", kind="fixed"),
    )


def humanoid_profile(folder):
    """Its root is a pelvis 1 m above its soles, and its face is at 1.6 m."""
    robot = urdf(
        joint("hip", "base", "0 1 0", "0 0.1 -0.1"),
        joint("ankle", "hip", "0 1 0", "0 0 -0.9"),
        joint("pan", "base", xyz="0 0 0.55"),
        joint("tilt", "pan", "0 1 0", "0 0 0.05"),
    )
    (folder / "robot.urdf").write_text(robot)
    keys = "urdf: robot.urdf, gaze_links: [tilt], forward: +x, neck: [pan, tilt]"
    (folder / "head.yaml").write_text(f"{{version: 1, {keys}}}")
    return folder / "head.yaml"
