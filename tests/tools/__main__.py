from . import install_all

install_all()
