// A serial arm's nominal dynamics, M(q) a + C(q, v) v + g(q) = τ, by Pinocchio.
#pragma once

#include <Eigen/Core>
#include <memory>
#include <string>
#include <vector>

namespace armdraw {

using Vector = Eigen::VectorXd;
using Matrix = Eigen::MatrixXd;

/// A link's mass, first moments and inertia, about its joint's frame, in Pinocchio's order.
constexpr int kLinkParameters = 10;

/// Returns one value for each of `dof` joints, given one for all or one for each.
/// Throws std::invalid_argument, with `name`, for another count or a negative or non-finite value.
Vector per_joint(const std::string& name, const std::vector<double>& values, Eigen::Index dof);

/// Joint vectors are (dof), in rad, rad/s, rad/s² and N m; m and N for a sliding joint.
/// No method allocates. A result is valid until that method is called again.
class Dynamics {
 public:
  /// `joints` run from the base outward. Any other joint, such as a gripper's, counts as fixed at
  /// zero. `gravity`, m/s², is in the frame of the URDF's root. Throws std::invalid_argument.
  Dynamics(const std::string& urdf, const std::vector<std::string>& joints,
           const std::vector<double>& rotor_inertia, const Eigen::Vector3d& gravity);
  ~Dynamics();

  Eigen::Index dof() const { return rotor_inertia_.size(); }
  const std::vector<std::string>& joint_names() const { return joint_names_; }
  /// What each motor adds to the diagonal of M, kg m².
  const Vector& rotor_inertia() const { return rotor_inertia_; }
  /// The parameters of all that each joint carries rigidly, (10 dof).
  const Vector& link_parameters() const { return link_parameters_; }

  /// Returns g(q), the torque that holds the arm still.
  const Vector& gravity(const Vector& q);
  /// Returns M(q) a + C(q, v) v + g(q).
  const Vector& inverse_dynamics(const Vector& q, const Vector& v, const Vector& a);
  /// Returns Slotine and Li's Y, (dof, 10 dof), for the links without the rotors: times the link
  /// parameters, it is M(q) a_r + C(q, v) v_r + g(q).
  const Matrix& regressor(const Vector& q, const Vector& v, const Vector& v_r, const Vector& a_r);

 private:
  struct Pinocchio;  // Its headers are slow to compile, so only dynamics.cpp reads them.
  std::unique_ptr<Pinocchio> pinocchio_;
  std::vector<std::string> joint_names_;
  Vector rotor_inertia_, link_parameters_, rest_, speed_, gravity_, torque_;
  Matrix regressor_;
};

}  // namespace armdraw
