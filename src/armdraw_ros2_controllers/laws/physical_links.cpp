#include "laws/physical_links.hpp"

#include <Eigen/Eigenvalues>

namespace armdraw {

using Eigen::Matrix3d;
using Eigen::Matrix4d;
using Spectrum = Eigen::SelfAdjointEigenSolver<Matrix4d>;

PhysicalLinks::PhysicalLinks(const Vector& nominal, double size, double margin)
    : size_(size), caps_(nominal.size() / kLinkParameters) {
  for (Eigen::Index i = 0; i < caps_.size(); ++i) {
    const Spectrum spectrum(pseudo_inertia(nominal.segment<kLinkParameters>(kLinkParameters * i)));
    caps_[i] = spectrum.eigenvalues().maxCoeff() + margin;
  }
}

PhysicalLinks::Rates PhysicalLinks::rates() const {
  Rates rates = Rates::Zero();
  for (Eigen::Index entry = 0; entry < 16; ++entry) {
    Matrix4d unit = Matrix4d::Zero();
    unit(entry) = 1;
    const Link link = parameters_of((unit + unit.transpose()) / 2);
    rates += link.lazyProduct(link.transpose());
  }
  return rates;
}

void PhysicalLinks::project(Vector& parameters) const {
  for (Eigen::Index i = 0; i < caps_.size(); ++i) {
    auto link = parameters.segment<kLinkParameters>(kLinkParameters * i);
    const Spectrum spectrum(pseudo_inertia(link));
    const Eigen::Vector4d clipped = spectrum.eigenvalues().cwiseMax(0.0).cwiseMin(caps_[i]);
    const Matrix4d& axes = spectrum.eigenvectors();
    link = parameters_of(axes * clipped.asDiagonal() * axes.transpose());
  }
}

Matrix4d PhysicalLinks::pseudo_inertia(const Link& link) const {
  const Matrix3d inertia{
      {link[4], link[5], link[7]}, {link[5], link[6], link[8]}, {link[7], link[8], link[9]}};
  const Matrix3d second = (inertia.trace() / 2 * Matrix3d::Identity() - inertia) / (size_ * size_);
  const Eigen::Vector3d first = link.segment<3>(1) / size_;
  return (Matrix4d() << second, first, first.transpose(), link[0]).finished();
}

PhysicalLinks::Link PhysicalLinks::parameters_of(const Matrix4d& pseudo) const {
  const Matrix3d second = pseudo.topLeftCorner<3, 3>() * size_ * size_;
  const Matrix3d inertia = second.trace() * Matrix3d::Identity() - second;
  Link link;
  link << pseudo(3, 3), pseudo.topRightCorner<3, 1>() * size_, inertia(0, 0), inertia(0, 1),
      inertia(1, 1), inertia(0, 2), inertia(1, 2), inertia(2, 2);
  return link;
}

}  // namespace armdraw
