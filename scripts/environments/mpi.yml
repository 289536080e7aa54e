# Open MPI, for the halo-exchange sample's test.
name: chip-mpi
channels:
  - conda-forge
  - nodefaults
dependencies:
  - openmpi=5
