"""Any serial arm, from its URDF, xacro or Denavit-Hartenberg table. docs/your-own-arm.md."""
