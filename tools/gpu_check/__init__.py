"""The GPU check: see docs/gpu.md. tools/pack-gpu-check makes one file of it."""
