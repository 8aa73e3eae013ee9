"""Live Drive's side in MuJoCo. Of these modules, Blender imports only `messages`, which needs no MuJoCo."""
