// The link parameters that a real body can have, and the nearest such to an estimate.
//
// Ten parameters belong to a body if and only if its pseudo-inertia, ∫ [r; 1] [r; 1]ᵀ dm, has no
// negative eigenvalue. With r in units of a link's size, the eigenvalues are in kg, so a cap on
// them bounds all ten. That set is convex, and clipping the eigenvalues projects onto it.
#pragma once

#include "laws/dynamics.hpp"

namespace armdraw {

class PhysicalLinks {
 public:
  using Link = Eigen::Matrix<double, kLinkParameters, 1>;
  using Rates = Eigen::Matrix<double, kLinkParameters, kLinkParameters>;

  /// The bodies whose pseudo-inertia is at most `margin`, kg, above that of the `nominal` links,
  /// (10 dof). `size` is in m.
  PhysicalLinks(const Vector& nominal, double size, double margin);

  /// Returns the Γ in whose inverse's norm `project` finds the nearest body. The mass's rate is 1.
  Rates rates() const;

  /// Moves each link, in the first 10 dof of `parameters`, to the nearest member of the set.
  void project(Vector& parameters) const;

 private:
  Eigen::Matrix4d pseudo_inertia(const Link& link) const;
  Link parameters_of(const Eigen::Matrix4d& pseudo) const;

  double size_;
  Vector caps_;
};

}  // namespace armdraw
