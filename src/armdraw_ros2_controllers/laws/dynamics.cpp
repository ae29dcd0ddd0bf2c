#include "laws/dynamics.hpp"

#include <urdf_parser/urdf_parser.h>

#include <algorithm>
#include <pinocchio/algorithm/regressor.hpp>
#include <pinocchio/algorithm/rnea.hpp>
#include <pinocchio/parsers/urdf.hpp>
#include <stdexcept>

namespace armdraw {
namespace {

/// Returns the description with one coordinate for each of `joints`, and none for any other.
urdf::ModelInterfaceSharedPtr arm_only(const std::string& xml,
                                       const std::vector<std::string>& joints) {
  const auto tree = urdf::parseURDF(xml);
  if (!tree) {
    throw std::invalid_argument("The robot description is not valid URDF.");
  }
  for (const auto& name : joints) {
    if (!tree->getJoint(name)) {
      throw std::invalid_argument("The robot description has no joint " + name + ".");
    }
  }
  for (auto& [name, joint] : tree->joints_) {
    joint->mimic.reset();
    if (std::find(joints.begin(), joints.end(), name) == joints.end()) {
      joint->type = urdf::Joint::FIXED;
    } else if (joint->type == urdf::Joint::CONTINUOUS) {
      joint->type = urdf::Joint::REVOLUTE;  // Or Pinocchio would want its cosine and sine.
    }
  }
  return tree;
}

bool is_chain(const pinocchio::Model& model, const std::vector<std::string>& joints) {
  bool chain = model.names.size() == joints.size() + 1 && model.nq == model.njoints - 1;
  for (std::size_t i = 0; chain && i < joints.size(); ++i) {
    chain = model.names[i + 1] == joints[i] && model.parents[i + 1] == i;  // 0 is the world.
  }
  return chain;
}

}  // namespace

Vector per_joint(const std::string& name, const std::vector<double>& values, Eigen::Index dof) {
  const Eigen::Map<const Vector> given(values.data(), static_cast<Eigen::Index>(values.size()));
  if ((given.size() != 1 && given.size() != dof) || !given.allFinite() || given.minCoeff() < 0) {
    throw std::invalid_argument(name + " needs one number, or one for each of the " +
                                std::to_string(dof) + " joints, finite and not negative.");
  }
  return given.replicate(dof / given.size(), 1);
}

struct Dynamics::Pinocchio {
  pinocchio::Model model;
  pinocchio::Data data;
};

Dynamics::Dynamics(const std::string& urdf, const std::vector<std::string>& joints,
                   const std::vector<double>& rotor_inertia, const Eigen::Vector3d& gravity)
    : pinocchio_(std::make_unique<Pinocchio>()), joint_names_(joints) {
  auto& model = pinocchio_->model;
  pinocchio::urdf::buildModel(arm_only(urdf, joints), model);
  if (joints.empty() || !is_chain(model, joints)) {
    throw std::invalid_argument(
        "joints must name turning or sliding joints of one chain, from the base outward.");
  }
  model.armature = rotor_inertia_ = per_joint("rotor_inertia", rotor_inertia, model.nv);
  model.gravity.linear(gravity);
  pinocchio_->data = pinocchio::Data(model);
  link_parameters_.resize(kLinkParameters * dof());
  for (Eigen::Index i = 0; i < dof(); ++i) {
    link_parameters_.segment<kLinkParameters>(kLinkParameters * i) =
        model.inertias[static_cast<std::size_t>(i + 1)].toDynamicParameters();
  }
  rest_ = speed_ = gravity_ = torque_ = Vector::Zero(dof());
  regressor_.resize(dof(), link_parameters_.size());
}

Dynamics::~Dynamics() = default;

const Vector& Dynamics::gravity(const Vector& q) {
  return gravity_ = pinocchio::rnea(pinocchio_->model, pinocchio_->data, q, rest_, rest_);
}

const Vector& Dynamics::inverse_dynamics(const Vector& q, const Vector& v, const Vector& a) {
  return torque_ = pinocchio::rnea(pinocchio_->model, pinocchio_->data, q, v, a);
}

const Matrix& Dynamics::regressor(const Vector& q, const Vector& v, const Vector& v_r,
                                  const Vector& a_r) {
  const auto plain = [&](const Vector& speed, const Vector& a) -> const Matrix& {
    return pinocchio::computeJointTorqueRegressor(pinocchio_->model, pinocchio_->data, q, speed, a);
  };
  // Pinocchio's regressor takes one velocity, in which it is quadratic. The polarisation identity
  // recovers the term that is bilinear in v and v_r.
  regressor_ = plain(speed_ = v + v_r, rest_) / 4;
  regressor_ -= plain(speed_ = v - v_r, rest_) / 4;
  return regressor_ += plain(rest_, a_r);
}

}  // namespace armdraw
